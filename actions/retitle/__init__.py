"""Has a model improve an issue's title and add a summary, after the rules have filed it."""
