"""Fines and renewals at a lending library."""

DAILY_FINE = 15


def fine(days_late: int, is_child: bool, copies: int) -> int:
    if days_late > 0:
        if copies > 0:
            if is_child:
                return min(days_late * 5, 100) * copies
            else:
                return min(days_late * DAILY_FINE, 900) * copies
        else:
            return 0
    else:
        return 0


def overdue(loans: dict[str, int], today: int) -> list[str]:
    titles = []
    for title, due in loans.items():
        if due < today:
            titles.append(title)
    return sorted(titles)


def may_renew(renewals: int, holds: list[int]) -> bool:
    if renewals >= 3:
        return False
    for hold in holds:
        if hold > 0:
            return False
    return True


def shelf_mark(author: str, year: int) -> str:
    letters = ""
    for letter in author.strip():
        if letter.isalpha():
            letters = letters + letter.upper()
    if len(letters) == 0:
        return "ANON " + str(year)
    else:
        return letters[:3] + " " + str(year)


def notice(name: str, owed: int) -> str:
    if not owed > 0:
        return f"{name} owes nothing"
    return f"{name} owes {owed // 100}.{owed % 100:02d}"
