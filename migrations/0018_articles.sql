ALTER TABLE articles ADD section text, ADD byline text, ADD folded_section text, ADD folded_byline text,
    ADD teaser boolean NOT NULL DEFAULT false; -- it has a headline or a summary, and its page is still to be read

-- The version of the rules by which the keys in `article_links` and `short_links` were made.
ALTER TABLE catalog_head ADD link_rules integer NOT NULL DEFAULT 1;

ALTER TABLE feeds ADD left_out text; -- how many items of its last version could not be used, and why
