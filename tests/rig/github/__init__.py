"""A stateful fake of GitHub's REST and GraphQL APIs."""
