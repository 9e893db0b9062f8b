//! Both ways to a category, learned from labelled trends.

use serde::Serialize;
use utoipa::ToSchema;

use super::by_network::NetworkModel;
use super::by_text::TextModel;
use super::{Evidence, Example};
use crate::learn::vector::argmax;

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = TrendCategory)]
pub struct Category {
    #[schema(example = "technology")]
    pub label: String,
    pub probability: f32,
    /// By network only: the labelled trends that share most of its influential authors.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub similar: Vec<SimilarTrend>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct SimilarTrend {
    pub topic: String,
    pub label: String,
    pub shared_authors: u32,
}

/// A model with the examples that it learned from.
pub(super) struct Way<M> {
    model: M,
    /// Each one's topic and class.
    examples: Vec<(String, usize)>,
    labels: Vec<String>,
}

impl<M> Way<M> {
    /// Nothing is learned from fewer than two classes.
    fn fit<'a, T: 'a>(
        examples: &[&'a Example],
        features: fn(&Evidence) -> &[T],
        fit: impl Fn(&[(&'a [T], usize)], usize) -> M,
    ) -> Option<Self> {
        let usable: Vec<_> =
            examples.iter().filter(|example| !features(&example.evidence).is_empty()).collect();
        let (labels, classes) = number_labels(usable.iter().map(|example| example.label.as_str()));
        let rows: Vec<_> =
            usable.iter().map(|example| features(&example.evidence)).zip(classes.clone()).collect();
        let examples = usable.iter().map(|example| example.topic.clone()).zip(classes).collect();
        (labels.len() > 1).then(|| Self { model: fit(&rows, labels.len()), examples, labels })
    }

    fn category(&self, probabilities: &[f32], similar: Vec<SimilarTrend>) -> Category {
        let class = argmax(probabilities);
        Category { label: self.labels[class].clone(), probability: probabilities[class], similar }
    }
}

#[derive(Default)]
pub struct Categories {
    text: Option<Way<TextModel>>,
    network: Option<Way<NetworkModel>>,
}

impl Categories {
    pub fn fit(examples: &[&Example]) -> Self {
        Self {
            text: Way::fit(examples, |evidence| &evidence.words, TextModel::fit),
            network: Way::fit(examples, |evidence| &evidence.leaders, NetworkModel::fit),
        }
    }

    /// Whether labelled tweets have taught it any classes.
    pub fn reads_text(&self) -> bool {
        self.text.is_some()
    }

    /// `None` for a trend that shares no word with a labelled one.
    pub fn by_text(&self, trend: &Evidence) -> Option<Category> {
        let way = self.text.as_ref().filter(|way| way.model.knows_any(&trend.words))?;
        Some(way.category(&way.model.probabilities(&trend.words), Vec::new()))
    }

    /// `None` for a trend that shares no influential author with a labelled one.
    pub fn by_network(&self, trend: &Evidence) -> Option<Category> {
        let way = self.network.as_ref()?;
        let similar = way.model.similar(&trend.leaders);
        let named = similar.iter().map(|&(at, shared)| {
            let (topic, class) = &way.examples[at];
            SimilarTrend {
                topic: topic.clone(),
                label: way.labels[*class].clone(),
                shared_authors: shared as u32,
            }
        });
        (!similar.is_empty()).then(|| way.category(&way.model.probabilities(&similar), named.collect()))
    }
}

/// The distinct labels in order, and the position among them of each one given.
pub(super) fn number_labels<'a>(given: impl Iterator<Item = &'a str> + Clone) -> (Vec<String>, Vec<usize>) {
    let mut labels: Vec<_> = given.clone().collect();
    labels.sort_unstable();
    labels.dedup();
    let classes = given.map(|label| labels.partition_point(|&other| other < label)).collect();
    (labels.into_iter().map(str::to_owned).collect(), classes)
}
