from playground.core.learning.metrics import score
from playground.formats import native
from playground.formats.files import write_bytes
from playground.formats.resources import resource
from tools.digits.example import trained, untrained
from tools.digits.pages import with_lesson

document = with_lesson(trained(untrained()))
path = resource("examples", f"digits{native.SUFFIX}")
write_bytes(path, native.encode(document))
test = score(document).test
assert test
print(f"{path.name}: {path.stat().st_size:,} bytes, {test.right} of {test.rows} test digits right")
