"""What each action does to a lab, and to the table that one is opened on."""
