//! The table of error codes, each with its status. A file that cannot be read has a code from `formats`.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Code {
    pub status: u16,
    pub name: &'static str,
}

const fn code(status: u16, name: &'static str) -> Code {
    Code { status, name }
}

pub const INVALID_JSON: Code = code(400, "invalid_json");

pub const INVALID_FIELD: Code = code(400, "invalid_field");

pub const INVALID_PARAMETER: Code = code(400, "invalid_parameter");

pub const UNKNOWN_PARAMETER: Code = code(400, "unknown_parameter");

pub const INVALID_CURSOR: Code = code(400, "invalid_cursor");

pub const INVALID_URL: Code = code(400, "invalid_url");

pub const UNREADABLE_BODY: Code = code(400, "unreadable_body");

pub const TOO_MANY_BUCKETS: Code = code(400, "too_many_buckets");

pub const MISSING_KEY: Code = code(401, "missing_key");

pub const INVALID_KEY: Code = code(401, "invalid_key");

pub const INSUFFICIENT_SCOPE: Code = code(403, "insufficient_scope");

pub const FOREIGN_HOST: Code = code(403, "foreign_host");

pub const FOREIGN_USER: Code = code(403, "foreign_user");

pub const FOREIGN_ORIGIN: Code = code(403, "foreign_origin");

pub const UNKNOWN_ROUTE: Code = code(404, "unknown_route");

pub const UNKNOWN_ARTICLE: Code = code(404, "unknown_article");

pub const UNKNOWN_FEED: Code = code(404, "unknown_feed");

pub const UNKNOWN_TWEET: Code = code(404, "unknown_tweet");

pub const UNKNOWN_UPLOAD: Code = code(404, "unknown_upload");

pub const UNKNOWN_MATCHER: Code = code(404, "unknown_matcher");

pub const UNKNOWN_SOURCE: Code = code(404, "unknown_source");

pub const UNKNOWN_TREND: Code = code(404, "unknown_trend");
pub const UNKNOWN_STORY: Code = code(404, "unknown_story");

pub const UNKNOWN_LABEL: Code = code(404, "unknown_label");

pub const UNKNOWN_ALERT: Code = code(404, "unknown_alert");

pub const UNKNOWN_DELIVERY: Code = code(404, "unknown_delivery");

pub const UNKNOWN_CLASSIFIER: Code = code(404, "unknown_classifier");

pub const METHOD_NOT_ALLOWED: Code = code(405, "method_not_allowed");

pub const TOO_SLOW: Code = code(408, "too_slow");

pub const ARTICLE_CONFLICT: Code = code(409, "article_conflict");

pub const AMBIGUOUS_AUTHOR: Code = code(409, "ambiguous_author");

pub const DELETED_MEANWHILE: Code = code(409, "deleted_meanwhile");

pub const DUPLICATE_ALERT: Code = code(409, "duplicate_alert");

pub const TOO_MANY_ALERTS: Code = code(409, "too_many_alerts");

pub const DUPLICATE_SOURCE: Code = code(409, "duplicate_source");

pub const TOO_MANY_SOURCES: Code = code(409, "too_many_sources");

pub const CANNOT_FEATURE: Code = code(409, "cannot_feature");

pub const BUILT_IN_MATCHER: Code = code(409, "built_in_matcher");

pub const TOO_MANY_MATCHERS: Code = code(409, "too_many_matchers");

pub const BUILT_IN_CLASSIFIER: Code = code(409, "built_in_classifier");

pub const CLASSIFIER_NOT_READY: Code = code(409, "classifier_not_ready");

pub const TOO_LARGE: Code = code(413, "too_large");

pub const TOO_MANY_ITEMS: Code = code(413, "too_many_items");

pub const NO_GOOD_RECORDS: Code = code(422, "no_good_records");

pub const TOO_LITTLE_TO_TRAIN: Code = code(422, "too_little_to_train");

pub const TOO_FEW_LABELS: Code = code(422, "too_few_labels");

pub const NO_ENCODER: Code = code(422, "no_encoder");

pub const BUSY: Code = code(429, "busy");

pub const RATE_LIMITED: Code = code(429, "rate_limited");

pub const TOO_MANY_CONNECTIONS: Code = code(429, "too_many_connections");

pub const INTERNAL: Code = code(500, "internal");

pub const DATABASE_UNAVAILABLE: Code = code(503, "database_unavailable");

pub const NOT_READY: Code = code(503, "not_ready");

pub const DISK_FULL: Code = code(507, "disk_full");
