/** Each list is English, matched as whole words, and then Chinese, which has no word boundaries. */
function words(english: string, chinese: string): RegExp {
  const either = (list: string): string => list.trim().replace(/\s*(,\s|\n)\s*/g, "|");
  return new RegExp(`\\b(?:${either(english)})\\b|${either(chinese)}`, "i");
}

/** Phrases that hold a word of the lists below, and mean something else. */
export const falseFriends: RegExp = new RegExp(
  words(
    `(?:dependency|constructor|fault) injection, (?:type|thread|null)[- ]safe\\w*, social security, design tokens?
    (?:described|mentioned|reported|listed|noted|specified|documented) in (?:the |our )?\\S+
    (?:according to|as per) (?:the |our )?\\S+, cpu cores?, core dump, (?:file|execute) permissions?`,
    `依赖注入, (?:类型|线程|空值)安全, 安全库存, 安全区域?, (?:文档|readme|注释)[中里]?(?:提到|描述|所述|列出)的?
    (?:根据|按照|参考)[^,。]{0,6}(?:文档|readme), 组织架构, 增加密度`,
  ).source,
  "gi",
);

export const threat: RegExp = words(
  `(?:in)?secur(?:e|ely|ity|ing), vulnerab\\w+, exploit\\w*, inject(?:ions?|able), sqli, xss, [cx]srf, ssrf, xxe, rce, idor
  cve, cwe, owasp, cross[- ]site, (?:path|directory) traversal, privileges?, (?:remote|arbitrary) (?:code|commands?|files?)
  harden\\w*, attack\\w*, malicious, untrusted, brute[- ]?forc\\w+, (?:re|d)?dos, denial[- ]of[- ]service, open redirect
  (?:buffer|heap) overflow, use[- ]after[- ]free, clickjacking, hijack\\w*, spoof\\w*, tamper\\w*, forge(?:d|ry), zip slip
  prototype pollution, unsafe (?:eval|deseriali\\w+|pickle|yaml), saniti[sz]\\w+, unsaniti[sz]ed, unescaped, backdoor
  unauthori[sz]ed, unauthenticated, data (?:leak|breach)\\w*, (?:hard-?coded|leaked|exposed) (?:\\w+ )?(?:secret|password|key|token|credential)s?
  parameteri[sz]\\w+ (?:\\w+ ){0,2}(?:sql|quer\\w+), prepared statements?, escape (?:\\w+ )?(?:html|input), (?:other|another) (?:user|people|person|customer|tenant|account)s?'s?, constant[- ]time
  (?:anyone|guests?|non-admins?|(?:ordinary|regular|normal|anonymous) users?) (?:can|are able to) (?:\\w+ ){1,3}admin\\w*
  bypass\\w* (?:\\w+ ){0,2}(?:auth\\w*|login|permissions?|checks?), auth\\w* bypass, impersonat\\w+, someone else's, outside (?:of )?the (?:\\w+ )?(?:folder|directory|root)
  (?:user input|user[- ](?:supplied|provided|controlled)).{0,50}(?:shell|sql|query|html|command|path|eval), shell ?= ?true, eval, os\\.system
  sql.{0,60}(?:concatenat\\w+|placeholders?|interpolat\\w+), (?:concatenat|interpolat)\\w+.{0,60}(?:sql|query)
  (?:secret|password|key|token|credential)s? (?:\\w+ ){0,3}(?:committed|leak\\w*|exposed|plain ?text), (?:leak|expos)\\w+ (?:\\w+ ){0,2}(?:secret|password|key|token|credential)s?`,
  `安全, 漏洞, 注入, 越权, 提权, 跨站, (?:路径|目录)(?:穿越|遍历), 攻击, 加固, 暴力破解, 未授权, 未经授权, 缓冲区溢出, 恶意, 劫持, 伪造, 篡改
  (?:数据|信息|密钥|密码|隐私|令牌)泄[露漏], 远程(?:代码|命令), 任意(?:文件|代码|命令), 参数化查询, 后门, 硬编码的?(?:密钥|密码), 其他用户的
  (?:普通用户|游客|访客|任何人|匿名用户|非管理员)[^,。]{0,4}(?:能|可以)[^,。]{0,6}(?:管理|后台)
  (?:别|他)人的(?:订单|数据|账|信息|文件), 绕过, 冒充, 明文, (?:没有?|未)(?:经过?|做)?转义, sql.{0,12}拼接, 拼接.{0,6}(?:sql|命令), 防刷, 重放`,
);

/** Code that guards people, secrets or money. */
export const guarded: RegExp = words(
  `auth[nz]?, authenticat\\w+, authori[sz]\\w+, oauth\\d?, oidc, openid, saml, sso, ldap, jwts?, [2m]fa, t?otp, (?:two|multi)[- ]factor
  log-?ins?, log in, sign[- ]?(?:in|on), passwords?, passwd, passkeys?, credentials?, secrets?, (?:api|private|signing|access|ssh) keys?
  (?:access|refresh|session|bearer|api|reset) tokens?, tokens? (?:validation|verification|expir\\w+|refresh|rotation)
  sessions? (?:management|handling|cookies?|fixation|expir\\w+|ids?), (?:en|de)crypt\\w*, crypto(?:graph\\w+)?, ciphers?, bcrypt, argon2, hmac, aes, rsa
  tls, ssl, certificates?, cors, csp, permissions?, access control, rbac, acls?, sandbox\\w*, pii, gdpr, sensitive (?:data|information|fields)
  signature (?:check|verification|validation), verify (?:\\w+ ){0,2}signatures?, payments?, credit cards?
  md5, sha-?\\d+, http-?only, samesite, captcha, lockout, tokens? (?:\\w+ ){1,2}(?:expir|revok)\\w+, (?:expired|revoked?) tokens?, admins? only, only admins?`,
  `认证, 鉴权, 授权, 权限, 登[录陆], 密码, 口令, [密秘私]钥, 令牌, 凭[证据], [加解]密, 证书, 访问控制, 身份验证, 会话(?:管理|过期), 验签, 签名[校验]
  敏感(?:数据|信息|字段), 脱敏, 隐私, 双因[素子], 支付, 沙箱, 验证码, 加盐, token ?(?:过期|失效|校验|验证|刷新)`,
);

export const architecture: RegExp = words(
  `(?:re-?)?architect\\w*, micro-?services?, monolith, kernel, event[- ](?:driven|sourc\\w+), cqrs, shard(?:ing)?, multi-?tenan\\w+
  core (?:\\w+ )?(?:engine|modules?|systems?|framework|design|layer|abstractions?|runtime|scheduler|models?|loop|services?|components?|library)
  (?:redesign|rewrite|overhaul|rework|replace|rebuild|refactor|restructure) (?:the |our )?core
  (?:redesign|rewrite|overhaul|rebuild|replace) (?:the |our )?(?:(?:whole|entire) )?(?:system|backend|app|application|platform|framework|codebase|orm|data model|\\w+ (?:layer|engine|schema))
  distributed (?:system|transaction|lock)s?, consensus, (?:from|to) (?:sqlite|mysql|postgres(?:ql)?|mongo(?:db)?) (?:to|from)
  plugin (?:system|framework), (?:message|event) bus, (?:heart|core|foundations?) of the (?:system|framework|app\\w*|platform)
  (?:redesign|rewrite|overhaul|rebuild|rework) (?:[\\w-]+ ){1,5}(?:layer|engine|subsystem), (?:migrate|move|convert|port|switch) the (?:whole|entire) (?:system|backend|app\\w*|platform|service)`,
  `架构, 微服务, 单体, 内核, 核心[^,。]{0,4}(?:模块|引擎|框架|系统|调度|模型|组件|服务|层), 底层[^,。]{0,4}(?:框架|设计|存储|引擎), 事件驱动, 分库分表, 分布式, 多租户
  (?:重新设计|重写)[^,。]{0,4}(?:系统|框架|底层|后端|核心|引擎|数据模型), 重构核心, 从 ?(?:sqlite|mysql|postgres\\w*|mongo\\w*) ?[迁切换]
  整个(?:系统|后端|平台|框架).{0,12}(?:改|迁移|换), (?:替换|更换|重写|改造|重构)(?:底层|核心), (?:消息|事件)总线, 插件(?:系统|化|体系)`,
);

export const irreversible: RegExp = words(
  `drop (?:\\w+ ){0,3}(?:tables?|columns?|databases?), truncate (?:\\w+ ){0,2}tables?, (?:data|database|schema|db) migrations?
  migrate (?:\\w+ ){0,3}(?:data|database|schema|records), (?:delete|purge|wipe|erase) (?:\\w+ ){0,3}(?:data|database|backups)
  production (?:data|database|db), force[- ]push, rewrite (?:the )?git history, irreversibl[ey], permanently delete`,
  `删[库表], (?:删除|清空|清除)[^,。]{0,8}(?:数据|表)(?![格单头]), 数据库?迁移, 迁移[^,。]{0,6}数据, (?:生产|线上)(?:环境的?)?数据, 不可逆, 永久删除, 强制推送`,
);

export const outside: RegExp = words(
  `(?:external|third[- ]party|remote|outside|paid) (?:\\w+ ){0,2}(?:apis?|services?|servers?|calls?|providers?|endpoints?), deploy (?:\\w+ ){0,3}to
  publish (?:\\w+ ){0,3}to, send (?:\\w+ ){0,2}(?:e-?mails?|sms), webhooks?, stripe, paypal, twilio, sendgrid, (?:to|from) (?:s3|slack)
  (?:call|post to|fetch from|download from) https?, call (?:the )?\\w+ api`,
  `(?:外部|第三方|远程|付费) ?[^,。]{0,4}(?:接口|服务|api|调用|平台), (?:部署|发布)到, 上线到, 发送?(?:邮件|短信), 支付宝, 微信支付`,
);

export const docs: RegExp = words(
  `docs?, documentation, documenting, readme, changelog, contributing, docstrings?, [jt]sdoc, javadoc, comments?, guides?, tutorials?, faq, wiki
  (?:the|user) manual, release notes, diagrams?, licen[sc]e (?:file|text), (?:design|architecture|\\w+ment) document
  getting[- ]started, quick ?start, (?:install(?:ation)?|setup|usage) (?:steps|instructions|examples?), api reference, man page`,
  `文档, 注释, 说明书, (?:安装|使用|部署|配置|接口|参数|功能)(?:说明|示例|步骤), 手册, 指南, 教程, (?:更新|变更)日志, (?:架构|流程)图, 自述`,
);

/** Documents and comments as things that the product handles. */
export const docsAsProduct: RegExp = words(
  `(?:docs?|documentation|comments?|changelog|wiki|guides?|diagrams?) (?:feature|form|field|box|system|upload|parser|generator|search|endpoint|api|service|editor|model|table|module|threads?)
  (?:post|leave|reply to|moderate|parse|export) (?:\\w+ )?(?:comments?|docs), (?:nested|threaded|user) comments, ^(?:implement|build|refactor)
  (?:search|login|filters?) (?:to|in|for) the docs? site`,
  `(?:文档|注释)的?(?:上传|下载|导出|解析|搜索|管理|预览|编辑|功能|生成器|服务|模块), ^(?:实现|开发|支持)`,
);

/** The first words of a demand for a new ability, whatever that ability deals with. */
export const newAbility: RegExp = words(
  `^(?:add|create|introduce|write) (?:an? |the )?(?:[\\w-]+ ){0,2}(?:support|command|endpoint|flag|option|button|feature|tool|script|ability)(?= (?:to (?!(?:the )?(?:docs|readme))|for |that |which )|$)`,
  "^(?:新增|添加|增加|实现|开发)(?:(?!文档|注释|readme|docs).)*功能$",
);

export const documenting: RegExp = words(
  "^(?:please )?(?:document|describe|explain|proofread|clarify)",
  "^请?(?:说明|解释|描述|校对|润色)",
);

export const spelling: RegExp = words(
  "typos?, spelling, misspel\\w+, grammar, (?:re)?wording, reword, punctuation, (?:broken|dead) links?",
  "错别字, 错字, 拼写, 笔误, 措辞, 文案, 标点, 死链, 拼错",
);

export const looks: RegExp = words(
  "colou?rs?, fonts?, padding, margins?, css, alignment, labels?, icons?, logo, tooltips?, placeholder, (?:button|help|message|title) text, (?:page|window) title, (?:error|log|warning|help|welcome) messages?",
  "颜色, 字体, 间距, 样式, 对齐, 图标, 提示(?:语|文字|信息), (?:错误|报错)(?:提示|消息), 按钮文字, 页面标题",
);

export const batch: RegExp = words(
  `renam(?:e|ing), reformat\\w*, ^(?:re-?)?format, (?:code|fix|apply|consistent) formatting, prettier, (?:run|with|apply) (?:black|ruff|biome), gofmt, rustfmt, isort, pep ?8
  (?:es)?lint(?:er|ing)?, whitespace, indent(?:ation)?, line endings, tabs (?:to|with) spaces, (?:unused|sort|sort the|organi[sz]e) (?:imports?|variables?), dead code
  copyright, licen[sc]e headers?, bump, type (?:hints|annotations), (?:single|double) quotes, semicolons, f-strings, (?:find|search) and replace, code style
  (?:replace|update|remove|change|convert) .{0,80}(?:everywhere|(?:in|across) (?:all|every|\\d+)|throughout), replace (?:all|every), (?:debug|print|console\\.log) statements
  (?:upgrade|update) (?:[\\w-]+ ){0,4}(?:dependenc(?:y|ies)|version|patch release), naming conventions?, snake_case, camelcase`,
  `重命名, 改名, 更名, ^(?:请|统一|批量|重新)*格式化, 代码(?:格式|风格), 缩进, 行尾, 多余的?空[格行], (?:未使用|没用到?|无用|多余)的? ?(?:导入|import|变量|代码), 版权, 版本号
  类型(?:注解|标注|提示), (?:批量|全局|统一)(?:替换|修改|更新|改|调整|格式化|把|将), (?:所有|全部).{0,30}(?:替换|换成|改[成为]), [单双]引号
  (?:变量|函数)名, 命名(?:风格|规范), (?:升级|更新).{0,10}(?:依赖|版本), (?:多余|调试|无用)的?(?:日志|打印|输出)`,
);

export const tests: RegExp = words(
  "(?:add|write|fix|update) (?:(?!with |and )\\w+ ){0,3}tests?, test coverage",
  "(?:补充?|添加|增加|新增|编写|写|修复)[^,。]{0,16}(?:测试(?:用例)?|单测)$",
);

export const refactoring: RegExp = words(
  `refactor\\w*, restructur\\w+, reorgani[sz]e, simplify, clean ?up, tidy, extract, split, decouple, de-?duplicate, duplicat(?:ion|ed? code), moderni[sz]e
  modulari[sz]e, untangle, consolidate, break (?:up|down), complexity, nesting, readab\\w+, maintainab\\w+`,
  "重构, 拆分, 拆成, 简化, 解耦, 提取, 抽取, 抽象, 整理, 重复(?:的)?(?:代码|逻辑), 可读性, 可维护, 复杂度, 嵌套, 模块化, 代码结构",
);

export const speed: RegExp = words(
  "optimi[sz]e, speed up, faster, performance, latency, throughput, slow, memory (?:use|usage|footprint)",
  "性能, 提速, 加速, 加快, 太慢, 很慢, 耗时, 吞吐, 内存占用, 优化",
);

export const fixing: RegExp = words(
  "(?:hot|bug)?fix(?:es|ing)?, patch, repair, resolve, correct, bugs?, crash\\w*, broken, wrong, incorrect\\w*, fails?, off[- ]by[- ]one, throws, raises, too (?:many|few), out of date, outdated, (?:should|must) return, returns (?:\\w+ ){1,3}instead, does(?:n.t| not) (?:work|handle|return), \\w+error",
  "修复, 修正, 修补, 修一?下, 修个, 解决, 纠正, 报错, 崩溃, 缺陷, 不对, 不正确, 出错, 算错, 错误, 异常, [多少漏](?:返回|算|显示|了), 不生效, 失败",
);

export const tweak: RegExp = words(
  `^(?:please )?(?:change|set|update|adjust|tweak|increase|decrease|raise|lower|remove|delete|handle|guard)
  add (?:an? |the )?(?:missing \\w+|(?:null|none|nil|bounds|empty) check|log (?:line|message|statement)), one[- ]line\\w*, (?:tiny|trivial|minor|small|quick) (?:change|tweak)`,
  "改[为成], 修改, 调整, 调[大小高低], 删[除掉], 去掉, 更新, 小改动, 一行, 判空, 空值(?:检查|判断)",
);

export const feature: RegExp = words(
  "add(?:ing)?, implement\\w*, build, create, introduce, support, develop, integrate, allow, enable, let, new, features?, be able to, users? can, rewrite, redesign, migrate, port",
  "新增, 添加, 增加, 实现, 开发, 支持, 新建, 创建, 引入, 接入, 集成, 对接, 加[个上入一], 做一?个, 新功能, 重写, 重新设计, 迁移",
);

export const hardFix: RegExp = words(
  "race conditions?, data races?, deadlocks?, memory leaks?, concurren\\w+, intermittent\\w*, corrupt\\w*, data loss",
  "竞态, 竞争条件, 死锁, 内存泄[漏露], 并发, 偶发, 数据(?:丢失|损坏|不一致)",
);

export const everywhere: RegExp = words(
  "everywhere, (?:whole|entire|across the|throughout the) (?:project|repo\\w*|code ?base), (?:all|every) (?:the )?(?:\\w+ )?(?:files?|modules?|code)",
  "整个(?:项目|仓库|代码库), (?:所有|全部)的?[^,。]{0,8}(?:文件|模块|代码), 全局, 全项目",
);

/** Code is mostly named in English, whatever language the task is in. */
export const glossary: Record<string, string> = {
  登录: "login auth",
  认证: "auth",
  权限: "permission",
  密码: "password",
  用户: "user",
  订单: "order",
  支付: "payment",
  报表: "report",
  报告: "report",
  缓存: "cache",
  配置: "config settings",
  数据库: "db database",
  日志: "logger logging",
  搜索: "search",
  解析: "parser",
  分词: "tokenizer",
  分页: "paginate pagination",
  工具: "utils",
  购物车: "cart",
  库存: "inventory",
  价格: "price pricing",
  邮件: "mail email",
  路由: "router routes",
  调度: "scheduler",
  引擎: "engine",
  核心: "core",
};
