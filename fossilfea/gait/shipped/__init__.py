"""The shipped animals and their gaits."""
