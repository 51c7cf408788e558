"""What does a change of rules do?"""
