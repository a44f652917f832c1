"""Regression models of every family."""
