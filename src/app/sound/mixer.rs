//! Adds up the sounds that are playing.

/// Further sounds are dropped.
const MOST_VOICES: usize = 24;

#[derive(Default)]
pub struct Mixer(Vec<Voice>);

struct Voice {
    samples: std::vec::IntoIter<f32>,
    gains: [f32; 2],
}

impl Mixer {
    pub fn add(&mut self, samples: Vec<f32>, gains: [f32; 2]) {
        self.0.retain(|voice| voice.samples.len() > 0);
        if self.0.len() < MOST_VOICES {
            self.0.push(Voice { samples: samples.into_iter(), gains });
        }
    }

    /// Left and right in turn. A barrage is squeezed, not clipped.
    pub fn fill(&mut self, out: &mut [f32]) {
        out.fill(0.0);
        for Voice { samples, gains } in &mut self.0 {
            for (pair, sample) in out.chunks_exact_mut(2).zip(samples) {
                pair.iter_mut().zip(*gains).for_each(|(sum, gain)| *sum += sample * gain);
            }
        }
        out.iter_mut().for_each(|sample| *sample = 0.95 * sample.tanh());
    }
}
