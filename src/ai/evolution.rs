//! A genetic algorithm over a doctrine's weights. Each step follows from the seed and the
//! generation alone, so a run that is stopped and resumed ends as an unbroken one does.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::Doctrine;

/// The chance that a child's weight mutates, and the most that it moves, as a share of its range.
const MUTATION_CHANCE: f64 = 0.3;
const MUTATION_SIZE: f32 = 0.3;
/// Candidates drawn for each parent, of which the fittest breeds.
const TOURNAMENT: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Population {
    seed: u64,
    pub generation: u32,
    pub candidates: Vec<Doctrine>,
    /// Of the candidates tried so far in this generation, in their order.
    pub fitness: Vec<f32>,
}

impl Population {
    /// The founder and its mutants.
    pub fn new(founder: &Doctrine, size: usize, seed: u64) -> Population {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mutants = (1..size).map(|_| mutated(founder.clone(), 1.0, &mut dice));
        let candidates = [founder.clone()].into_iter().chain(mutants).collect();
        Population { seed, generation: 0, candidates, fitness: Vec::new() }
    }

    /// The next candidate to be tried, until all have been.
    pub fn untried(&self) -> Option<&Doctrine> {
        self.candidates.get(self.fitness.len())
    }

    /// The fittest quarter of those tried, the best first.
    fn elite(&self) -> Vec<&Doctrine> {
        let mut ranked: Vec<(&Doctrine, &f32)> = self.candidates.iter().zip(&self.fitness).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(a.1));
        ranked.into_iter().take(self.candidates.len().div_ceil(4)).map(|(doctrine, _)| doctrine).collect()
    }

    /// The mean of the elite. Battles are chancy, so the one best candidate is mostly the luckiest.
    pub fn champion(&self) -> Option<Doctrine> {
        let elite = self.elite();
        let mut champion = (*elite.first()?).clone();
        for (index, (_, range, weight)) in champion.weights.each().enumerate() {
            let sum: f32 = elite.iter().map(|doctrine| genes(doctrine)[index]).sum();
            *weight =
                ((sum / elite.len() as f32 * 1000.0).round() / 1000.0).clamp(*range.start(), *range.end());
        }
        Some(champion)
    }

    /// Keeps the elite and replaces the rest with children. Every candidate must have been tried.
    pub fn breed(&mut self) {
        self.generation += 1;
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(self.seed ^ (u64::from(self.generation) << 32));
        let mut next: Vec<Doctrine> = self.elite().into_iter().cloned().collect();
        while next.len() < self.candidates.len() {
            let (mut child, other) = (self.parent(&mut dice).clone(), genes(self.parent(&mut dice)));
            for ((_, _, weight), other) in child.weights.each().zip(other) {
                *weight += (other - *weight) * dice.random::<f32>();
            }
            next.push(mutated(child, MUTATION_CHANCE, &mut dice));
        }
        self.candidates = next;
        self.fitness.clear();
    }

    fn parent(&self, dice: &mut impl RngExt) -> &Doctrine {
        let drawn = (0..TOURNAMENT).map(|_| dice.random_range(0..self.candidates.len() as u32) as usize);
        &self.candidates[drawn.max_by(|a, b| self.fitness[*a].total_cmp(&self.fitness[*b])).unwrap_or(0)]
    }
}

fn genes(doctrine: &Doctrine) -> Vec<f32> {
    doctrine.weights.clone().each().map(|(_, _, weight)| *weight).collect()
}

fn mutated(mut doctrine: Doctrine, chance: f64, dice: &mut impl RngExt) -> Doctrine {
    for (_, range, weight) in doctrine.weights.each() {
        if dice.random_bool(chance) {
            // The difference of two rolls makes small steps likelier than large.
            *weight +=
                (dice.random::<f32>() - dice.random::<f32>()) * MUTATION_SIZE * (range.end() - range.start());
        }
        *weight = weight.clamp(*range.start(), *range.end());
    }
    doctrine
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_climbs_to_the_fittest_weights() {
        let miss = |doctrine: &Doctrine| {
            (doctrine.weights.cover - 1.5).abs() + (doctrine.weights.caution - 1.9).abs()
        };
        let mut population = Population::new(&Doctrine::default(), 16, 1);
        for _ in 0..25 {
            population.fitness = population.candidates.iter().map(|doctrine| -miss(doctrine)).collect();
            population.breed();
        }
        population.fitness = population.candidates.iter().map(|doctrine| -miss(doctrine)).collect();
        assert!(miss(&Doctrine::default()) > 1.0);
        assert!(miss(&population.champion().unwrap()) < 0.1);
    }
}
