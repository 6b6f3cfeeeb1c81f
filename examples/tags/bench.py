import time

from tags import unique

tags = [f"tag-{index * 7919 % 1500}" for index in range(3000)]
began = time.perf_counter()
unique(tags)
print(f"{(time.perf_counter() - began) * 1000:.3f} ms")
