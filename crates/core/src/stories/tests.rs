use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::text::Language;

pub(crate) const FERRY: [&str; 3] = [
    "The ferry Marigold ran aground off Kestrel Point in fog. Tugs reached the ferry at dawn.",
    "Divers are inspecting the hull of the ferry Marigold, still aground at Kestrel Point.",
    "The captain of the Marigold blames radar for the ferry running aground near Kestrel Point.",
];
pub(crate) const STRIKE: [&str; 2] = [
    "Tram drivers in Oakhaven began a strike over pensions, and the tram depot stayed shut.",
    "The tram strike in Oakhaven enters a second day as talks on drivers' pensions stall.",
];

fn member(key: usize, lead: &str, day: Option<i64>) -> Member {
    Member {
        key: ArticleKey(key as i64),
        published_at: day.and_then(|day| Time::from_timestamp(day * 86_400, 0)),
        vocabulary: Vocabulary::of("", lead, Language::English),
        story: None,
        pinned: false,
        changed: true,
    }
}

fn members(leads: &[&str]) -> Vec<Member> {
    leads.iter().enumerate().map(|(key, lead)| member(key, lead, None)).collect()
}

fn stored(key: usize, lead: &str, story: i64) -> Member {
    Member { story: Some(StoryId(story)), changed: false, ..member(key, lead, None) }
}

fn stories(members: Vec<Member>) -> Vec<Vec<i64>> {
    let mut stories = FxHashMap::<StoryId, Vec<i64>>::default();
    group(members, 1)
        .placements
        .iter()
        .for_each(|placed| stories.entry(placed.story).or_default().push(placed.article.0));
    let mut stories = Vec::from_iter(stories.into_values());
    stories.iter_mut().for_each(|story| story.sort_unstable());
    stories.sort();
    stories
}

fn ids(grouping: &Grouping) -> Vec<(i64, i64)> {
    grouping.placements.iter().map(|placed| (placed.article.0, placed.story.0)).collect()
}

#[test]
fn articles_on_one_story_fall_together() {
    let leads = [FERRY[0], STRIKE[0], FERRY[1], "A bakery wins a prize at dawn.", STRIKE[1], FERRY[2]];
    assert_eq!(stories(members(&leads)), [vec![0, 2, 5], vec![1, 4], vec![3]]);
}

#[test]
fn sharing_a_town_does_not_make_a_story_but_makes_rivals() {
    let leads =
        ["Tap water in Port Averly is safe to drink.", "Tram fares in Port Averly will rise in July."];
    assert_eq!(stories(members(&leads)), [vec![0], vec![1]]);
    assert_eq!(group(members(&leads), 1).placements[0].rivals, [(ArticleKey(1), false)]);
}

#[test]
fn the_same_words_months_apart_are_another_story_and_no_rival() {
    let dated =
        || vec![member(0, FERRY[0], Some(100)), member(1, FERRY[1], Some(0)), member(2, FERRY[2], Some(101))];
    assert_eq!(stories(dated()), [vec![0, 2], vec![1]]);
    let rivals = Vec::from_iter(group(dated(), 1).placements.into_iter().map(|placed| placed.rivals));
    assert_eq!(rivals, [vec![], vec![(ArticleKey(2), true)], vec![(ArticleKey(0), true)]]);
}

#[test]
fn hundreds_of_copies_are_one_story() {
    assert_eq!(stories(members(&[FERRY[0]; 500])).len(), 1);
}

#[test]
fn a_new_article_takes_the_id_of_its_story_and_leaves_the_others_alone() {
    let grouping = group(vec![stored(0, FERRY[0], 7), stored(1, STRIKE[0], 8), member(2, FERRY[1], None)], 9);
    assert_eq!(ids(&grouping), [(0, 7), (2, 7)]);
}

#[test]
fn of_two_stories_that_join_the_older_id_stays_and_a_pinned_article_follows() {
    let pinned = Member { pinned: true, ..stored(2, STRIKE[0], 8) };
    let members = vec![stored(0, FERRY[0], 7), stored(1, FERRY[1], 8), pinned, member(3, FERRY[2], None)];
    let grouping = group(members, 9);
    assert_eq!(ids(&grouping), [(0, 7), (1, 7), (2, 7), (3, 7)]);
    assert_eq!(grouping.merges, [(StoryId(8), StoryId(7))]);
}

#[test]
fn an_outlets_notices_and_bylines_are_cut_once_three_of_its_articles_have_them() {
    let body = |lead: &str, name: &str| {
        format!(
            "Subscribe for a pound. {lead} More follows on {name}'s page at {}.\n(Reporting by {name})\nSign up today.",
            name.len()
        )
    };
    let bodies = [body(FERRY[1], "Ada Quill"), body(FERRY[2], "Bo and Cy"), body(STRIKE[0], "Di Marsh")];
    let stripped = |outlets: [&str; 3], titles: [&str; 3]| {
        let edges = [0, 1, 2].map(|at| Edges::of(outlets[at], titles[at], &bodies[at]));
        Boilerplate::of_each(&edges.each_ref())[0].strip(&bodies[0])
    };
    assert_eq!(stripped(["a.example"; 3], ["1", "2", "3"]), FERRY[1]);
    assert_eq!(stripped(["a.example", "a.example", "b.example"], ["1", "2", "3"]), bodies[0]);
    assert_eq!(stripped(["a.example"; 3], ["1", "1", "3"]), bodies[0]);
}

#[test]
fn sentences_in_a_script_without_capitals_differ_by_more_than_their_first_word() {
    let bodies =
        ["القطار", "الوزير", "الطبيب"].map(|word| format!("{word} هنا.\n{word} هناك.\nوقال {word} نعم."));
    let edges = bodies.each_ref().map(|body| Edges::of("a.example", body, body));
    assert_eq!(Boilerplate::of_each(&edges.each_ref()), [Boilerplate::default(); 3]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..ProptestConfig::default() })]

    #[test]
    fn every_article_is_in_exactly_one_story(
        written in prop::collection::vec(("(ferry |tram |Kestrel |fog |the |strike ){0,9}", prop::option::of(0..30_i64)), 0..30),
    ) {
        let dated = |(key, (lead, day)): (usize, &(String, Option<i64>))| member(key, lead, *day);
        let mut found = stories(written.iter().enumerate().map(dated).collect()).concat();
        found.sort_unstable();
        prop_assert!(found.into_iter().eq(0..written.len() as i64));
    }

    #[test]
    fn stripping_leaves_a_part_of_the_body(body in "([A-Zç][a-zé ]{0,8}[.!\n。] ?){0,9}", head in 0..4_u8, tail in 0..8_u8) {
        let stripped = Boilerplate { head, tail }.strip(&body);
        prop_assert!(body.contains(stripped));
    }
}
