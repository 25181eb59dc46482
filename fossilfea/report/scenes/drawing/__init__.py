"""How any scene is drawn: its views and marks, the renderer, and the finished plate."""
