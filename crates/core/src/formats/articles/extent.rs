//! Measures a feed before it is parsed. The parser recurses into nested elements, and makes some hundred bytes of
//! even an empty one, so a small feed could overflow its stack or fill the memory.

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::formats::limits::{MAX_FEED_ELEMENTS, MAX_NESTING};

pub fn is_within_limits(feed: &str) -> bool {
    // The parser tells JSON from XML in the same way.
    if feed.chars().find(|c| matches!(c, '{' | '<')) == Some('{') {
        return feed.matches(['{', ',']).count() <= MAX_FEED_ELEMENTS;
    }
    let (mut reader, mut depth, mut elements) = (Reader::from_str(feed), 0_usize, 0);
    reader.config_mut().expand_empty_elements = true;
    while depth <= MAX_NESTING && elements <= MAX_FEED_ELEMENTS {
        match reader.read_event() {
            Ok(Event::Start(_)) => (depth, elements) = (depth + 1, elements + 1),
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) => return true,
            Ok(_) => {}
            Err(_) => elements += 1,
        }
    }
    false
}
