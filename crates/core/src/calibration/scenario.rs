//! The situations that an article can be in. Both stages are fitted on many, so that they suit any server.

use strum::EnumIter;

use crate::matching::second_stage::Question;
use crate::text::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumIter)]
pub enum Scenario {
    /// Among its set's tweets and the noise.
    Usual,
    /// Before any tweet has come.
    Cold,
    /// As `Usual`, with the stream besides.
    InStream,
    /// As `Usual`, but no tweet links it.
    Unlinked,
    /// As `Usual`, but some of its relevant tweets link it too.
    Linked,
    /// As `Unlinked`, with only the start of its body, as in a feed.
    Summary,
    /// As `Unlinked`, without its body.
    Title,
    /// Among its judged tweets alone.
    Topical,
    /// Among its relevant tweets alone.
    Focused,
    /// Among a tenth of the usual tweets.
    Thinned,
    /// A headline, in its week of the stream.
    Week,
    /// In a stream that is not about it.
    Silent,
    /// As `InStream`, with no other article.
    Alone,
    /// In its week of a graded stream, beside the other articles.
    Newsroom,
    /// As `Newsroom`, with no other article.
    NewsroomAlone,
    /// As `Newsroom`, without its body.
    NewsroomTitle,
    /// As `Newsroom`, among an eighth of the tweets and the articles' own headlines.
    NewsroomThinned,
    /// As `NewsroomAlone`, without its date or the earlier tweets.
    NewsroomUndated,
    /// As `Newsroom`, with each tweet sent to be scored as a bare text.
    Bare,
    /// Among the undated tweets of many events of the same kinds, beside their articles.
    Events,
    /// As `Events`, with no other article.
    EventAlone,
    /// Among the tweets of its event's week.
    EventWeek,
    /// As `Events`, for an English article and the tweets of other languages.
    EventsAbroad,
    /// As `Events`, for an article in another language and the tweets of all.
    ForeignEvents,
}

impl Scenario {
    /// The share of the first stage's fit that a set has in this scenario.
    pub(super) fn weight(self) -> f32 {
        match self {
            Self::Week => 8.0,
            Self::Usual => 2.0,
            Self::InStream => 1.4,
            Self::Cold | Self::Silent => 1.0,
            Self::Unlinked | Self::Linked | Self::Topical => 0.4,
            Self::Summary | Self::Title => 0.35,
            Self::Focused | Self::Thinned => 0.3,
            _ => 0.0,
        }
    }

    /// The same for each question of the second stage.
    pub(super) fn weight_for(self, question: Question) -> f32 {
        let [story, own, score] = match self {
            Self::Usual => [0.3, 1.0, 2.0],
            Self::Cold => [0.0, 0.0, 1.0],
            Self::InStream => [1.0, 0.0, 0.7],
            Self::Alone => [0.5, 0.0, 0.5],
            Self::Unlinked => [0.0, 0.0, 0.4],
            Self::Title => [0.1, 0.0, 0.35],
            Self::Topical => [0.05, 0.0, 0.4],
            Self::Focused | Self::Thinned => [0.05, 0.0, 0.2],
            Self::Linked | Self::Summary => [0.0; 3],
            Self::Week => [1.5, 0.0, 0.0],
            Self::Silent => [1.0, 0.0, 0.5],
            Self::Newsroom => [6.0, 6.0, 0.0],
            Self::NewsroomAlone => [2.0, 2.0, 0.0],
            Self::NewsroomTitle => [0.7, 0.7, 0.0],
            Self::NewsroomThinned => [1.5, 2.0, 0.0],
            Self::NewsroomUndated => [0.7, 0.7, 0.0],
            Self::Bare => [0.0, 0.7, 1.5],
            Self::Events => [4.0, 0.0, 0.0],
            Self::EventsAbroad | Self::ForeignEvents => [1.2, 0.0, 0.03],
            Self::EventAlone | Self::EventWeek => [0.5, 0.0, 0.0],
        };
        match question {
            Question::Story => story,
            Question::Own => own,
            Question::Score => score,
        }
    }

    pub(super) fn has_rivals(self) -> bool {
        use Scenario::{Bare, Events, InStream, Newsroom, NewsroomThinned, NewsroomTitle, Thinned, Usual};
        matches!(
            self,
            Usual
                | InStream
                | Thinned
                | Newsroom
                | NewsroomThinned
                | NewsroomTitle
                | Bare
                | Events
                | Scenario::EventsAbroad
                | Scenario::ForeignEvents
        )
    }

    /// What an unrelated post of the stream weighs beside one on the story.
    pub(super) fn stranger_weight(self) -> f32 {
        match self {
            // The judged posts are only a sample of the story's.
            Self::Usual | Self::InStream | Self::Alone => 0.5,
            // To count another disaster's posts is the mistake that an editor sees first.
            Self::Events | Self::EventsAbroad | Self::ForeignEvents => 1.8,
            _ => 1.0,
        }
    }

    /// What missing every relevant tweet costs, where accepting every irrelevant judged one costs 1.
    pub(super) fn miss_cost(self) -> f32 {
        match self {
            Self::Week => 1.0,
            // A count has a doubt of its own besides.
            Self::InStream | Self::Alone => 1.6,
            _ => 1.2,
        }
    }

    /// What accepting one unrelated tweet costs, in the same unit.
    pub(super) fn false_match_cost(self, language: Language) -> f32 {
        match (self, language) {
            (Self::InStream | Self::Alone, _) => 0.012,
            (Self::Silent, _) => 0.004,
            // Turkish terms are cut short, so more of them meet by chance.
            (_, Language::Turkish) => 0.025,
            _ => 0.015,
        }
    }
}
