"""Lets synchronous hypothesis rules drive the async World, all from one task on a loop of
its own.
"""

import asyncio


class Runner:
    def __init__(self, context):
        """Enters an async context manager. What it gives is `value`."""
        self._runner = asyncio.Runner()
        self._jobs = asyncio.Queue()
        self._task = self._runner.get_loop().create_task(self._serve(context))
        self.run(asyncio.sleep(0))

    async def _serve(self, context):
        async with context as self.value:
            while job := await self._jobs.get():
                work, done = job
                try:
                    done.set_result(await work)
                except Exception as error:
                    done.set_exception(error)

    def run(self, work):
        loop = self._runner.get_loop()
        self._jobs.put_nowait((work, done := loop.create_future()))
        loop.run_until_complete(
            asyncio.wait([done, self._task], return_when=asyncio.FIRST_COMPLETED)
        )
        return (done if done.done() else self._task).result()

    def close(self):
        with self._runner:
            self._jobs.put_nowait(None)
            self._runner.get_loop().run_until_complete(self._task)
