"""Plain data: what is read from pages, and what is stored. Every stored record is declared here."""
