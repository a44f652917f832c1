"""Which sentences are said about models. templates/sentences has their words."""
