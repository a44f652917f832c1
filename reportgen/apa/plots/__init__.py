"""Results in, figures out: what each shows, its title, note and alt text."""
