"""What the commands print and write: tables, CSV, Markdown and the report."""
