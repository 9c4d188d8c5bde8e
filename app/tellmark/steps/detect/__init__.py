"""From imported reviews to a status for each, with every test recorded in the ledger."""
