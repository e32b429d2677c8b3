"""Scripts that make the models which the crawler ships. They need the `training` extra."""
