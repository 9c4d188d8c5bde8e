"""Taking the rows of a diverged copy into a campaign.

Rows are matched by what they are, since the two files gave out the same ids for different things.
Every choice between two values is made by a rule that does not know which file is ours.
"""
