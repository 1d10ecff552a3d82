from functools import cache

@cache
def good(p, allowed):
    return any(allowed(a, p - a) and not (good(a, allowed) or good(p - a, allowed)) for a in range(1, p))

def fill_table(n, m, allowed):
    flags = [good(p, allowed) for p in range(max(n, m) + 1)]
    return {(i, j): flags[i] or flags[j] for i in range(1, n + 1) for j in range(1, m + 1)}

def winning_move(n, m, allowed):
    for p in (n, m):
        for a in range(1, p):
            if allowed(a, p - a) and not (good(a, allowed) or good(p - a, allowed)):
                return (a, p - a)
