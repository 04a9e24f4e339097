//! The real ground north of Bayreuth, from the data that `DEFILADE_TEST_DATA` points to.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use mapmaker::import::{self, Heights, MapExtent, Osm};
use terrain::Map;

pub fn map(size: u16) -> Option<anyhow::Result<Arc<Map>>> {
    let folder = Path::new(&std::env::var_os("DEFILADE_TEST_DATA")?).join("terrain/bayreuth");
    let import = || {
        let sheet = MapExtent::new("50.01,11.54".parse().expect("it is a place"), size)?;
        let mut heights = Heights::new(&sheet);
        for tile in ["N49E011.hgt.zip", "N50E011.hgt.zip"] {
            heights.read(&sheet, &folder.join(tile))?;
        }
        let osm = Osm::read(BufReader::new(File::open(folder.join("north-bayreuth.osm.gz"))?))?;
        Ok(Arc::new(import::compose(&sheet, heights, Some(&osm))?.0))
    };
    Some(import())
}
