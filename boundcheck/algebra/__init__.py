"""Normal forms and enclosures of terms."""
