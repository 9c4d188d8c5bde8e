"""What rehearsal and the connection to a submission system share."""
