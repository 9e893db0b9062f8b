-- One queue for all background jobs. It grows out of the queue of fetches, whose hosts become its lanes.

ALTER TABLE jobs RENAME TO refits;
ALTER TABLE fetches RENAME TO jobs;
ALTER TABLE jobs RENAME url TO argument;
ALTER TABLE jobs RENAME host TO lane;
ALTER TABLE fetch_hosts RENAME TO lanes;
ALTER TABLE lanes RENAME host TO lane;
CREATE INDEX ON jobs (kind, due_at);

INSERT INTO lanes SELECT 'alert ' || key, quiet_until FROM alerts;
INSERT INTO jobs (kind, key, argument, lane, due_at)
    SELECT 'message', number, alert::text, 'alert ' || alert, due_at FROM deliveries WHERE due_at IS NOT NULL;
ALTER TABLE alerts DROP quiet_until;
ALTER TABLE deliveries DROP due_at;

INSERT INTO lanes SELECT 'classifier ' || name FROM classifiers;
INSERT INTO jobs (kind, key, argument, lane, attempts)
    SELECT 'training', training, name, 'classifier ' || name, attempts FROM classifiers WHERE state = 'training';
ALTER TABLE classifiers DROP attempts;
