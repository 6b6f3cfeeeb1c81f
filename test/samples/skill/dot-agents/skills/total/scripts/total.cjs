console.log(JSON.stringify({ files: { "total.json": "{\"total\":12}" }, remember: [{ tip: 2 }] }));
