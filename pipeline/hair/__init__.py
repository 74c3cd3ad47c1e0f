"""The hairstyle advisor, after Yang, Toyoura and Mao, "Example-Based Hairstyle Advisor"."""
