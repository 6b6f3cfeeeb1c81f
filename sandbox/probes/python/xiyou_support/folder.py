"""An empty working folder, and what becomes of it."""

from __future__ import annotations

import os
import shutil
import stat
import tempfile

UMASK = 0o022


class Folder:
    def __init__(self) -> None:
        self._parent = os.path.realpath(tempfile.mkdtemp(prefix="xiyou-"))
        self.path = os.path.join(self._parent, "work")
        # Apart, since the names of temporary files are random.
        self.temporary = os.path.join(self._parent, "tmp")
        self.writable = (self.path, self.temporary, os.devnull)
        os.mkdir(self.path)
        os.mkdir(self.temporary)
        self._known: dict[str, str] = {}
        # Looking is slow. Whoever sees every file operation can say when there is no need.
        self.is_watched = False
        self.touched = True

    def write(self, name: str, content: str | bytes) -> str:
        self.touched = True
        path = os.path.join(self.path, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        if not name.endswith("/"):
            with open(path, "wb") as file:
                file.write(content.encode("utf-8", "replace") if isinstance(content, str) else content)
        self._known = self._read()
        return name.rstrip("/")

    def changes(self) -> list[str]:
        """Since the last time that this was asked."""
        if not self.touched:
            return []
        before, now = self._known, self._read()
        self._known = now
        return [
            f"{name}: {now.get(name, 'removed')}"
            for name in sorted({*before, *now})
            if before.get(name) != now.get(name)
        ]

    def clear(self) -> None:
        if not self.touched:
            return
        self.touched = not self.is_watched
        if not os.path.isdir(self.path):
            os.mkdir(self.path)
        for entry in list(os.scandir(self.path)):
            if entry.is_dir(follow_symlinks=False):
                shutil.rmtree(entry.path, ignore_errors=True)
            else:
                os.unlink(entry.path)
        os.chdir(self.path)
        self._known = {}

    def remove(self) -> None:
        shutil.rmtree(self._parent, ignore_errors=True)

    def _read(self, inside: str = "") -> dict[str, str]:
        found: dict[str, str] = {}
        try:
            entries = list(os.scandir(os.path.join(self.path, inside)))
        except OSError:
            return found
        for entry in entries:
            name = inside + entry.name
            if entry.is_dir(follow_symlinks=False):
                found[name] = "folder"
                found.update(self._read(name + "/"))
            elif entry.is_symlink():
                found[name] = f"link to {os.readlink(entry.path)}"
            elif entry.is_file() and entry.stat().st_mode & stat.S_IRUSR:
                with open(entry.path, "rb") as file:
                    found[name] = repr(file.read())[1:]
            if name in found and not entry.is_symlink():
                mode = entry.stat().st_mode & 0o777
                if mode != (0o777 if entry.is_dir() else 0o666) & ~UMASK:
                    found[name] += f", mode {mode:o}"
        return found
