"""This game's templates, styles, scripts, German and routes."""
