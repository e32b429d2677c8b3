"""The ground floor: the shared model, errors, URLs and scopes."""
