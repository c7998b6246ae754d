"""What the user docs of 0.1.0 show, and what users stored with it. Additions pass.

`files/` stands for those users' files, so nothing in it may be edited. The tests use only public
surfaces, and hold none of our own wording.
"""
