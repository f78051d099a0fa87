"""Never edit a revision that has shipped: add another."""
