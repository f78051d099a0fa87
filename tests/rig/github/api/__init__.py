"""GitHub's routes and resolvers. Every module here is loaded; see `routes` and `graph` one level up."""
