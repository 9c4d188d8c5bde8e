"""Looking at PDFs again: whose copy is this, is it sound, and what else does it hide?"""
