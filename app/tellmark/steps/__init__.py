"""What users do. The window, the command line and the API all call these."""
