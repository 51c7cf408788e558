"""Fridge: a race to empty your bowl of candies into a shared one."""
