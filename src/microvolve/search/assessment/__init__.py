"""What is said about a champion, and the games that are played to say it. The search itself plays none of them."""
