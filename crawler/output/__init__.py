"""What users read: output files, exports, listings and the report."""
