"""The link flag. Only emcc.py touches the internals of emcc."""
