"""What templates see. Every public name here is documented in docs/views.md."""
