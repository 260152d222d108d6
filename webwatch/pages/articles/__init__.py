"""The title, date, body and attachments of a post or an article."""
