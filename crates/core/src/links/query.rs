//! Queries: parameters in one order, without those that only say how the reader arrived.

use url::Url;

use super::path::respelt;

const TRACKING_PREFIXES: &[&str] = &[
    "utm_",
    "at_",
    "ns_",
    "mc_",
    "pk_",
    "mtm_",
    "itm_",
    "otm_",
    "ga_",
    "hmb_",
    "hsa_",
    "_hs",
    "__hs",
    "__twitter",
    "guce_",
    "wt.",
    "wt_",
    "fb_action_",
    "oly_",
    "vero_",
    "gaa_",
    "ml_subscriber",
];

const TRACKING: &[&str] = &[
    "fbclid",
    "gclid",
    "dclid",
    "gbraid",
    "wbraid",
    "msclkid",
    "yclid",
    "twclid",
    "ttclid",
    "igshid",
    "igsh",
    "_ga",
    "_gl",
    "mkt_tok",
    "cmpid",
    "cmp",
    "ocid",
    "ncid",
    "smid",
    "smtyp",
    "xtor",
    "ito",
    "mbid",
    "soc_src",
    "soc_trk",
    "sr_share",
    "ref_src",
    "ref_url",
    "guccounter",
    "taid",
    "feedtype",
    "feedname",
    "dlvrit",
    "__source",
    "fsrc",
    "ftcamp",
    "amp",
    "_amp",
    "amp_js_v",
    "amp_gsa",
    "usqp",
    "aoh",
    "ampshare",
    "amp_tf",
    "amp_ct",
    "srsltid",
    "gad_source",
    "gad_campaignid",
    "_openstat",
    "fb_source",
    "fb_ref",
    "echobox",
    "s_cid",
    "mibextid",
    "xmt",
    "sfnsn",
    "li_fat_id",
    "_branch_match_id",
    "_branch_referrer",
    "_bhlid",
    "link_source",
    "unlocked_article_code",
    "pwapi_token",
    "gift_token",
    "gifttoken",
    "sharetype",
];

/// Trackers on most sites, but a few number their pages with them.
const TRACKING_UNLESS_NUMBERED: [&str; 7] = ["feature", "ref", "referrer", "source", "src", "via", "share"];

/// With the codes by which a subscriber gives an article away.
const TRACKING_ON: &[(&str, &[&str])] = &[
    ("twitter.com", &["s", "t"]),
    ("youtube.com", &["si", "feature", "t", "pp"]),
    (
        "nytimes.com",
        &["_r", "partner", "emc", "sgrp", "pvid", "referringsource", "searchresultposition", "ugrp"],
    ),
    ("wsj.com", &["mod", "st", "reflink"]),
    ("barrons.com", &["mod", "st", "reflink"]),
    ("marketwatch.com", &["mod", "siteid", "st", "reflink"]),
    ("bloomberg.com", &["accesstoken", "leadsource", "sref", "srnd", "embedded-checkout"]),
    ("washingtonpost.com", &["itid", "tid", "wpisrc", "wpmk"]),
    ("ft.com", &["accesstoken", "token", "segmentid"]),
    ("theatlantic.com", &["gift"]),
    ("economist.com", &["giftid"]),
    ("forbes.com", &["sh"]),
    ("medium.com", &["source", "sk"]),
    ("substack.com", &["r", "triedredirect", "showwelcomeonshare"]),
    ("reddit.com", &["share_id", "rdt"]),
    ("msn.com", &["cvid", "ei"]),
    ("cnn.com", &["hpt", "sr", "iid", "eref"]),
];

pub(super) fn is_tracking(name: &str, value: &str, host: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let name = name.as_str();
    TRACKING.contains(&name)
        || TRACKING_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || (TRACKING_UNLESS_NUMBERED.contains(&name) && !value.contains(|c: char| c.is_ascii_digit())
// A magazine can name its features so.
&& (name != "feature" || value.starts_with("share")))
        || (matches!(name, "outputtype" | "output" | "format") && value == "amp")
        || TRACKING_ON.iter().any(|(site, names)| super::is_within(host, site) && names.contains(&name))
}

pub(super) fn append_canonical(url: &Url, host: &str, spelling: &mut String) {
    let Some(query) = url.query() else { return };
    let query = query.replace('+', "%20");
    let mut parameters: Vec<_> = query
        .split('&')
        // What is left of `&amp;` when the parameter before it was removed.
        .map(|pair| pair.trim_start_matches("amp;"))
        .map(|pair| pair.split_once('=').unwrap_or((pair, "")))
        .map(|(name, value)| (respelt(name, "&=#+"), respelt(value, "&#+")))
        .filter(|(name, value)| name.len() + value.len() > 0 && !is_tracking(name, value, host))
        .collect();
    // The sort is stable, as the order of a repeated parameter's values can matter.
    parameters.sort_by(|a, b| a.0.cmp(&b.0));
    for (position, (name, value)) in parameters.iter().enumerate() {
        spelling.push(if position == 0 { '?' } else { '&' });
        spelling.push_str(name);
        if !value.is_empty() {
            spelling.push('=');
            spelling.push_str(value);
        }
    }
}
