"""What can be known about values before a kernel runs. The passes, the schedules and the rules all ask here.

intervals   the numbers that an integer can be, whatever the context
forms       an integer as a polynomial, whatever the context
facts       inequalities that hold at one point of a kernel, and proofs from them
divergence  what differs between neighbouring iterations, and by how much
"""
