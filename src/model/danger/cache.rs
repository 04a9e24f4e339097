//! What one side's pictures share, from tick to tick. Nothing in it changes an answer.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use nav::Outlook;
use terrain::Metres;

use super::field::{DangerField, FieldOfFire};
use super::firepower::Firepower;
use super::threat::{ROAMING_REACH, Threat};
use crate::odds;
use crate::{Identity, Rules, Setting, Tick, TypeId, UnitType};

/// The light is taken to change in steps of so many metres of visibility, since each step draws every field again.
const LIGHT_STEP: f32 = 200.0;
/// Millimetres of front armour from which a vehicle is proof against all but anti-tank weapons.
const HEAVY_ARMOUR: f32 = 100.0;

/// Units that much the same weapons are a danger to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TargetClass {
    Armour,
    LightVehicle,
    Men,
    Helicopter,
}

impl TargetClass {
    fn of(kind: &UnitType) -> TargetClass {
        match kind {
            _ if kind.flies() => TargetClass::Helicopter,
            _ if kind.on_foot() => TargetClass::Men,
            _ if kind.armour.front >= HEAVY_ARMOUR => TargetClass::Armour,
            _ => TargetClass::LightVehicle,
        }
    }
}

#[derive(Clone, Default)]
pub struct DangerCache(Arc<Shared>);

#[derive(Default)]
struct Shared {
    /// In each class, the type in which the side has most points. Its field serves for the whole class.
    stand_ins: BTreeMap<TargetClass, TypeId>,
    /// By enemy, target and step of light.
    firepowers: Mutex<BTreeMap<(Identity, TypeId, u32), Arc<Firepower>>>,
    /// The latest for each target, and its step of light.
    fields: Mutex<BTreeMap<TypeId, (u32, Arc<DangerField>)>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn light(setting: &Setting, now: Tick) -> u32 {
    (setting.visibility(now).0 / LIGHT_STEP).ceil() as u32
}

impl DangerCache {
    /// For a side with these units, lost and expected ones too.
    pub fn new(rules: &Rules, own: impl Iterator<Item = TypeId>) -> DangerCache {
        let mut points = BTreeMap::new();
        own.for_each(|kind| *points.entry(kind).or_insert(0) += rules[kind].cost.max(1));
        let mut kinds: Vec<TypeId> = points.keys().copied().collect();
        kinds.sort_by_key(|kind| points[kind]);
        let stand_ins =
            kinds.into_iter().map(|kind| (TargetClass::of(&rules[kind]), kind)).collect::<Vec<_>>();
        let mut shared = Shared::default();
        shared.stand_ins.extend(stand_ins);
        DangerCache(Arc::new(shared))
    }

    pub(super) fn firepower(
        &self,
        setting: &Setting,
        now: Tick,
        enemy: Identity,
        target: TypeId,
    ) -> Arc<Firepower> {
        let light = light(setting, now);
        let visibility = Metres((light as f32 * LIGHT_STEP).min(setting.visibility_by_day().0));
        let work = || Arc::new(Firepower::new(setting, enemy, target, visibility));
        lock(&self.0.firepowers).entry((enemy, target, light)).or_insert_with(work).clone()
    }

    /// Mends the last field of the target's class, by the threats that differ.
    pub(super) fn field(
        &self,
        setting: &Setting,
        now: Tick,
        threats: &Arc<[Threat]>,
        target: TypeId,
    ) -> Arc<DangerField> {
        let class = TargetClass::of(&setting.rules[target]);
        let (target, light) = (self.0.stand_ins.get(&class).copied().unwrap_or(target), light(setting, now));
        let mut fields = lock(&self.0.fields);
        if fields.get(&target).is_none_or(|(drawn_in, _)| *drawn_in != light) {
            fields.insert(target, (light, Arc::new(DangerField::empty(&setting.map))));
        }
        let (_, field) = fields.get_mut(&target).expect("it has just been put in");
        if !field.is_of(threats) {
            let outline = self.outline(&setting.rules, target);
            let kind = &setting.rules[outline];
            let flying = if kind.flies() { odds::NAP_OF_THE_EARTH.0 } else { 0.0 };
            Arc::make_mut(field).mend(setting, threats, |threat| FieldOfFire {
                firepower: self.firepower(setting, now, threat.identity, target),
                outlook: Outlook {
                    from: threat.at,
                    eye: threat.eye(setting),
                    target: Metres(kind.height.0 + flying),
                    over_trees: kind.flies(),
                    // Those who pass through one square share a view, whatever they are.
                    reach: match threat.is_halted() {
                        true => self.firepower(setting, now, threat.identity, outline).reach,
                        false => Metres(
                            self.firepower(setting, now, Identity::Unknown, outline)
                                .reach
                                .0
                                .min(ROAMING_REACH.0),
                        ),
                    },
                },
            });
        }
        field.clone()
    }

    /// The type by whose height and size the ground in view is found. The taller serves for both classes of vehicle,
    /// so that they share that work.
    fn outline(&self, rules: &Rules, target: TypeId) -> TypeId {
        let is_vehicle = |kind: &TypeId| TargetClass::of(&rules[*kind]) <= TargetClass::LightVehicle;
        let alike = self.0.stand_ins.values().copied().filter(|kind| is_vehicle(kind) && is_vehicle(&target));
        alike.chain([target]).max_by_key(|kind| (rules[*kind].height.0.to_bits(), *kind)).unwrap_or(target)
    }
}
