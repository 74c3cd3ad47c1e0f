"""Both papers' user studies: stimuli and answer sheets, and the scoring of filled sheets."""
