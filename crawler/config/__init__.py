"""What a run was asked to do: arguments, seeds and rules."""
