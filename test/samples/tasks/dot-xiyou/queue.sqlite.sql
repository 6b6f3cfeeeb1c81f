BEGIN TRANSACTION;
CREATE TABLE queue_about (id TEXT NOT NULL, version INTEGER NOT NULL);
INSERT INTO "queue_about" VALUES('67ed13924bf1',1);
CREATE TABLE queue_files (id TEXT, name TEXT, content BLOB NOT NULL, PRIMARY KEY (id, name));
CREATE TABLE queue_line (id TEXT PRIMARY KEY, priority INTEGER, position INTEGER) WITHOUT ROWID;
INSERT INTO "queue_line" VALUES('tidy',1,1);
CREATE TABLE queue_needs (needed TEXT, id TEXT, hindrance INTEGER NOT NULL, PRIMARY KEY (needed, id));
INSERT INTO "queue_needs" VALUES('tidy','seniors',1);
CREATE TABLE queue_tasks (
        id TEXT PRIMARY KEY, position INTEGER NOT NULL UNIQUE, priority INTEGER NOT NULL, parent TEXT,
        subtasks INTEGER NOT NULL, spec TEXT NOT NULL, status TEXT NOT NULL, reason TEXT NOT NULL, cause TEXT,
        runs INTEGER NOT NULL, failures INTEGER NOT NULL, deaths INTEGER NOT NULL, orphaned INTEGER NOT NULL,
        worker TEXT, token TEXT, lease_end DOUBLE PRECISION, offered INTEGER NOT NULL, held_by TEXT,
        last_seq INTEGER NOT NULL, added_at DOUBLE PRECISION NOT NULL, updated_at DOUBLE PRECISION NOT NULL);
INSERT INTO "queue_tasks" VALUES('tidy',1,1,NULL,0,'{"task_id":"tidy","title":"Simplify ages.py","description":"","priority":"P1","depends_on":[],"workflow":"refactor","flow":"simple","options":{"paths":["ages.py"]},"files":["ages.py"],"approval":[],"max_retries":2,"time_limit":3600000}','ready','Ready for a worker.',NULL,0,0,0,0,NULL,NULL,NULL,1,NULL,1,1798907331768.0,1798907331768.0);
INSERT INTO "queue_tasks" VALUES('seniors',2,2,NULL,0,'{"task_id":"seniors","title":"Add is_senior to ages.py","description":"","priority":"P2","depends_on":["tidy"],"workflow":"develop","flow":"full","options":{"goal":"Add is_senior to ages.py"},"files":["."],"approval":[],"max_retries":2,"time_limit":3600000}','waiting','Waits for "tidy".',NULL,0,0,0,0,NULL,NULL,NULL,0,NULL,2,1798907331768.0,1798907331768.0);
CREATE TABLE queue_transitions (
        seq INTEGER PRIMARY KEY, id TEXT NOT NULL, at DOUBLE PRECISION NOT NULL,
        was TEXT, status TEXT NOT NULL, reason TEXT NOT NULL, worker TEXT);
INSERT INTO "queue_transitions" VALUES(1,'tidy',1798907331768.0,NULL,'ready','Ready for a worker.',NULL);
INSERT INTO "queue_transitions" VALUES(2,'seniors',1798907331768.0,NULL,'waiting','Waits for "tidy".',NULL);
CREATE INDEX queue_line_order ON queue_line (priority, position);
CREATE INDEX queue_tasks_status ON queue_tasks (status, position);
CREATE INDEX queue_tasks_parent ON queue_tasks (parent) WHERE parent IS NOT NULL;
CREATE INDEX queue_tasks_held ON queue_tasks (held_by, priority, position) WHERE held_by IS NOT NULL;
CREATE INDEX queue_needs_worst ON queue_needs (id, hindrance DESC, needed);
CREATE INDEX queue_transitions_task ON queue_transitions (id, seq);
COMMIT;
